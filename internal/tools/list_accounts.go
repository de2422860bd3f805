package tools

import (
	"context"
	"time"
)

func listAccountsTool() tool {
	return define(manual{
		name:  "list_accounts",
		title: "List accounts",
		description: "Gives the time now in the user's zone, and lists the accounts with their allowed folders " +
			"(null: all). Not needed before a search.",
	}, (*Server).listAccounts)
}

type accountList struct {
	Now      string          `json:"now"`
	Timezone string          `json:"timezone"`
	Accounts []listedAccount `json:"accounts"`
}

type listedAccount struct {
	Name      string    `json:"name"`
	Label     string    `json:"label"`
	Folders   *[]string `json:"folders"`
	Addresses []string  `json:"addresses"`
}

func (s *Server) listAccounts(context.Context, struct{}) (list accountList, err error) {
	list.Now, list.Timezone = s.now().Format(time.RFC3339), s.settings.TimezoneName()
	for _, a := range s.accounts {
		addresses := append([]string{}, a.Addresses...)
		list.Accounts = append(list.Accounts, listedAccount{a.Name, a.Label, &a.Folders, addresses})
	}
	return list, nil
}
