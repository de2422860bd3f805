package tools

import (
	"context"

	"mcp-mail/internal/mailbox"
)

const listFoldersName = "list_folders"

func listFoldersTool() tool {
	return define(manual{
		name:  listFoldersName,
		title: "List folders",
		description: `Lists an account's folders and their roles. counts=true answers "where is my unread mail?". ` +
			"Not needed before a search.",
		arguments: aboutAccount.with(about{"counts": "Add each folder's numbers of messages and unread."}),
	}, (*Server).listFolders)
}

type folderArguments struct {
	accountArgument
	Counts bool `json:"counts,omitempty"`
	Offset int  `json:"offset,omitempty"`
}

type folder struct {
	Name       string  `json:"name"`
	Selectable bool    `json:"selectable"`
	Role       *string `json:"role"`
	Messages   *int    `json:"messages,omitempty"`
	Unread     *int    `json:"unread,omitempty"`
	Error      string  `json:"error,omitempty"` // why the counts are missing
}

func (s *Server) listFolders(ctx context.Context, args folderArguments) (r reply[[]folder], err error) {
	list, err := s.mail.Folders(ctx, args.Account, args.Counts)
	if err != nil {
		return r, err
	}
	folders := []folder{}
	if list.Doubt != nil { // the result is a bare list, so an entry without a name stands for what may be missing
		folders = append(folders, folder{Error: list.Doubt.Error()})
	}
	for _, f := range list.Folders {
		folders = append(folders, folderOf(f))
	}
	folders = folders[min(args.Offset, len(folders)):]
	return fitList(s, len(folders), func(n int, _ detail) reply[[]folder] {
		next := args
		next.Offset += n
		return untrusted(folders[:n], callIf(n < len(folders), listFoldersName, next))
	})
}

func folderOf(f mailbox.Folder) folder {
	shown := folder{Name: f.Name, Selectable: f.Selectable, Role: orNull(f.Role)}
	switch {
	case f.Counts == nil:
	case f.Counts.Err != nil:
		shown.Error = f.Counts.Err.Error()
	default:
		shown.Messages, shown.Unread = &f.Counts.Messages, &f.Counts.Unread
	}
	return shown
}
