package doctor

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"regexp"
	"strings"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/setup"
)

const (
	useAppPassword = "Create an app password in the account's security settings, and use it in place of the usual one."
	switchIMAPOn   = "IMAP may be switched off: switch it on in the provider's web settings."
	useOAuth       = "The provider may require OAuth: configure oauth2 and run `mcp-mail login`, or use token_command."
)

var (
	wantsAppPassword = regexp.MustCompile(`(?i)app(lication)?[ -](specific )?password|web ?login|authori[sz]ation code`)
	imapIsOff        = regexp.MustCompile(`(?i)not enabled|imap.{0,30}disabled|enable.{0,20}imap|` +
		`unsafe login|not connected`)
	wantsOAuth       = regexp.MustCompile(`(?i)basic ?auth|oauth|^NO (LOGIN|AUTHENTICATE) failed\.$`)
	ownAdvertisement = regexp.MustCompile("[;.] ?(if it keeps failing, )?`mcp-mail doctor` shows the details")
)

// report prints a failure: what happened, the server's words, and the fix.
func (v *visit) report(step string, err error) {
	if errors.Is(err, errMisses) || errors.Is(err, errIgnores) {
		v.say("FAIL", step, err.Error())
		v.say("", "fix", "Set `search: local` for this account, or IMAP_SEARCH=local.")
		return
	}
	coded := failure.From(err)
	if coded.Code == failure.AuthFailed {
		step = "login"
	} else if step == "folders" {
		step = stageNames[v.reached]
	}
	v.say("FAIL", step, ownAdvertisement.ReplaceAllString(coded.Error(), ""))
	if words := imapread.ServerWords(err); words != "" {
		v.say("", "server", words)
	} else if coded.Cause != nil {
		v.say("", "cause", coded.Cause.Error())
	}
	for _, fix := range v.fixes(coded) {
		if fix != "" {
			v.say("", "fix", fix)
		}
	}
}

func (v *visit) fixes(err *failure.Error) []string {
	_, unknownAuthority := errors.AsType[x509.UnknownAuthorityError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, wrongName := errors.AsType[x509.HostnameError](err)
	words, provider := imapread.ServerWords(err), setup.Advice(v.account.Host)
	hasPassword := v.account.Credential.TokenCommand == nil && v.account.Credential.OAuth2 == nil
	switch {
	case unknownAuthority:
		return []string{"Set ca_file (or IMAP_CA_FILE) to the server's certificate or authority, as PEM. " +
			"Proton Bridge exports it under Settings, Advanced settings, Export TLS certificates."}
	case wrongName:
		return []string{"Use the host name that the certificate is for."}
	case badCertificate:
		return []string{"Check this computer's clock. If that is right, the server's certificate must be renewed."}
	case v.reached == imapread.Connected && words == "" && v.account.StartTLS:
		return []string{"The port may be wrong for the security: port 993 needs `security: tls`, " +
			"and starttls belongs to port 143."}
	case v.reached == imapread.Connected && words == "":
		return []string{"The port may be wrong for the security: ports 143 and 1143 need `security: starttls`, " +
			"and tls belongs to port 993."}
	case wantsAppPassword.MatchString(words):
		return []string{useAppPassword, provider}
	case imapIsOff.MatchString(words):
		return []string{switchIMAPOn, provider}
	case err.Code != failure.AuthFailed || words == "" && !strings.Contains(err.Message, "LOGINDISABLED"):
		return nil
	case !hasPassword:
		return []string{"Check that the token is for this user name and has the IMAP scope; " +
			"`mcp-mail login` gets a new one for oauth2.", switchIMAPOn}
	case words == "" || wantsOAuth.MatchString(words):
		return []string{useOAuth, provider}
	}
	return []string{"Check the user name and the password. " + useAppPassword, switchIMAPOn, provider}
}
