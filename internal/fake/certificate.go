package fake

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"
)

// NewCertificate makes a throw-away CA and a certificate for loopback, and
// returns the server's TLS settings and the CA as PEM. flaw is "", "expired"
// or "wrong-name".
func NewCertificate(flaw string) (*tls.Config, []byte, error) {
	now := time.Now()
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "fake-imap throw-away CA"}, NotBefore: now.AddDate(0, 0, -7),
		NotAfter: now.AddDate(0, 1, 0),
		IsCA:     true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: "fake-imap"}, NotBefore: authority.NotBefore, NotAfter: authority.NotAfter,
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	switch flaw {
	case "":
	case "expired":
		leaf.NotAfter = now.AddDate(0, 0, -1)
	case "wrong-name":
		leaf.DNSNames, leaf.IPAddresses = []string{"other.example.test"}, nil
	default:
		return nil, nil, fmt.Errorf("unknown certificate flaw %q", flaw)
	}
	authorityKey, authorityDER, err := issue(authority, authority, nil)
	if err != nil {
		return nil, nil, err
	}
	key, der, err := issue(leaf, authority, authorityKey)
	if err != nil {
		return nil, nil, err
	}
	settings := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}
	return settings, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authorityDER}), nil
}

// issue signs a certificate for a new key; with no signer, by that key itself.
func issue(subject, issuer *x509.Certificate, signer *ecdsa.PrivateKey) (*ecdsa.PrivateKey, []byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	if signer == nil {
		signer = key
	}
	der, err := x509.CreateCertificate(rand.Reader, subject, issuer, &key.PublicKey, signer)
	return key, der, err
}
