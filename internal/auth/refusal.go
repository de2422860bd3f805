package auth

import (
	"net/http"
	"regexp"

	"mcp-mail/internal/failure"
)

// This file says what an OAuth2 provider's refusal means, and what to do about it.

const (
	addRedirect = "In the app registration, under Authentication, add the platform \"Mobile and desktop applications\" " +
		"with the redirect address http://localhost."
	askForConsent = "An administrator must consent to the app's permissions."
	checkTenant   = "Set tenant under oauth2 to what the app is registered for: the directory's id, consumers or common."

	// Microsoft shows these errors on its own page, and never sends the browser back.
	microsoftRedirectAdvice = "If the page shows AADSTS50011 or AADSTS500113, or calls redirect_uri invalid: " +
		addRedirect + "\n" +
		"Without a browser on this computer, press Ctrl-C and add --device.\n"
)

var (
	microsoftCode = regexp.MustCompile(`\bAADSTS\d{4,8}\b`)
	standardCode  = regexp.MustCompile(`^[a-z_]{1,40}$`)
)

// microsoftRemedies are for the errors that another login would only repeat.
var microsoftRemedies = map[string]string{
	"AADSTS530035": "The organisation's security defaults block this way of signing in. Sign in through the browser, " +
		"without --device.",
	"AADSTS53003": "A Conditional Access policy blocks this sign-in. Try without --device, " +
		"or ask an administrator to allow the app.",
	"AADSTS7000218": "The app is not registered as a public client. " + addRedirect +
		" For --device, allow public client flows there.",
	"AADSTS50011":   addRedirect,
	"AADSTS500113":  addRedirect,
	"AADSTS65001":   askForConsent,
	"AADSTS90094":   askForConsent,
	"AADSTS700016":  "The directory has no app with this client id. Check the client id and the tenant.",
	"AADSTS50020":   checkTenant,
	"AADSTS50059":   checkTenant,
	"AADSTS50194":   checkTenant,
	"AADSTS9002331": checkTenant,
}

// refusal reads the error codes of RFC 6749 §5.2 and RFC 8628 §3.5, and Microsoft's own. It repeats the code, but none
// of the provider's words.
func (g *grant) refusal(status int, code, description string) *failure.Error {
	shown := microsoftCode.FindString(description)
	remedy := microsoftRemedies[shown]
	if shown == "" {
		shown = standardCode.FindString(code)
	}
	if shown != "" {
		shown = " (" + shown + ")"
	}
	switch {
	case status == http.StatusTooManyRequests:
		return failure.New(failure.Throttled, "the OAuth2 provider limits requests. Wait a minute and try again.")
	case code == "", code == "temporarily_unavailable", status >= http.StatusInternalServerError:
		return unusableReply()
	case remedy != "":
		return failure.New(failure.AuthFailed, "the OAuth2 provider refused the sign-in%s. %s", shown, remedy)
	case code == "invalid_client", code == "unauthorized_client", code == "invalid_scope", code == "invalid_request":
		return failure.New(failure.AuthFailed, "the OAuth2 provider refused the app registration%s. "+
			"Check the client id, client secret, tenant and scopes. %s", shown, g.loginHint())
	}
	return failure.New(failure.AuthFailed, "the sign-in was declined, has expired or was revoked%s. %s", shown,
		g.loginHint())
}
