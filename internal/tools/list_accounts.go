package tools

import "context"

func listAccountsTool() tool {
	return define(manual{
		name:  "list_accounts",
		title: "List accounts",
		description: "Lists the configured mail accounts, and each one's allowed folders (null: all). " +
			"Not needed before a search.",
	}, (*Server).listAccounts)
}

type accountList struct {
	Accounts []listedAccount `json:"accounts"`
}

type listedAccount struct {
	Name    string    `json:"name"`
	Label   string    `json:"label"`
	Folders *[]string `json:"folders"`
}

func (s *Server) listAccounts(context.Context, struct{}) (list accountList, err error) {
	for _, a := range s.accounts {
		list.Accounts = append(list.Accounts, listedAccount{a.Name, a.Label, &a.Folders})
	}
	return list, nil
}
