package fake

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Variables returns the variables with which mcp-mail signs in to this server.
// It puts the CA's certificate in dir.
func (s *Server) Variables(dir string) (map[string]string, error) {
	caFile := filepath.Join(dir, "ca.pem")
	variables := map[string]string{
		"IMAP_HOST": "127.0.0.1", "IMAP_PORT": strconv.Itoa(s.Port), "IMAP_USER": Username,
		"IMAP_CA_FILE": caFile, "IMAP_SECURITY": "tls",
	}
	if s.options.Profile.StartTLS {
		variables["IMAP_SECURITY"] = "starttls"
	}
	if s.options.Profile.Has(NoPasswords) {
		variables["IMAP_TOKEN_COMMAND"] = "echo " + Token
	} else {
		variables["IMAP_PASSWORD"] = Password
	}
	return variables, os.WriteFile(caFile, s.CA, 0o600)
}

// Environ returns this process's environment with the variables, and without any that could lead to a real mailbox.
func Environ(variables map[string]string) []string {
	environment := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		entry = strings.ToUpper(entry)
		return strings.HasPrefix(entry, "IMAP_") || strings.HasPrefix(entry, "MCP_MAIL_CONFIG=")
	})
	for name, value := range variables {
		environment = append(environment, name+"="+value)
	}
	return environment
}
