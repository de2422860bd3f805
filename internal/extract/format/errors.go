package format

import "mcp-mail/internal/failure"

// The descriptions in these errors are the program's own words, never the sender's.

// Unsupported refuses a format that has no reader.
func Unsupported(description string) *failure.Error {
	return failure.New(failure.Unsupported,
		"the attachment is %s, which cannot be read as text or as an image.", description)
}

// Damaged refuses a file that its reader failed on.
func Damaged(description string) *failure.Error {
	return failure.New(failure.Unsupported,
		"the attachment seems to be %s, but is damaged or in a form that cannot be read.", description)
}

// Protected refuses a file whose lock cannot be opened here, even with its password.
func Protected(description string) *failure.Error {
	return failure.New(failure.Unsupported, "the attachment is %s that is password-protected.", description)
}

// Locked refuses a file that the right password would open.
func Locked(description, tried string) *failure.Error {
	if tried != "" {
		return failure.New(failure.InvalidArgument,
			"the password is wrong for this attachment, which is %s. Ask the user for the right one.", description)
	}
	return failure.New(failure.Unsupported, "the attachment is %s that is password-protected. "+
		"read_attachment opens it with `password`.", description)
}

// TooLarge refuses a file past a limit.
func TooLarge(format string, limit int) *failure.Error {
	return failure.New(failure.TooLarge, "the attachment "+format+".", limit)
}

// OutOfMemory refuses a file that needs more than limit bytes.
func OutOfMemory(limit int) *failure.Error {
	return TooLarge("needs more than %d MiB of memory to convert", limit>>20)
}

// NoSuchPage refuses a page past the last.
func NoSuchPage(pages int) *failure.Error {
	return failure.New(failure.InvalidArgument, "`page` is past the end of the file. Ask for a page from 1 to %d.", pages)
}
