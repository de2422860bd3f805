package extract

import "mcp-mail/internal/failure"

// The descriptions in these errors are the program's own words, never the sender's.

func unsupported(description string) *failure.Error {
	return failure.New(failure.Unsupported, "the attachment is %s, which cannot be read as text or as an image.", description)
}

func damaged(description string) *failure.Error {
	return failure.New(failure.Unsupported, "the attachment seems to be %s, but is damaged or in a form that cannot be read.", description)
}

func protected(description string) *failure.Error {
	return failure.New(failure.Unsupported, "the attachment is %s that is password-protected.", description)
}

func tooLarge(format string, limit int) *failure.Error {
	return failure.New(failure.TooLarge, "the attachment "+format+".", limit)
}

func outOfMemory(limit int) *failure.Error {
	return tooLarge("needs more than %d MiB of memory to convert", limit>>20)
}
