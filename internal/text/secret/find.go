package secret

import (
	"slices"
	"strings"
)

// The names of settings that hold secrets, in lower case and without punctuation.
var (
	secretParts = []string{
		"secret", "password", "passwd", "passphrase", "credential",
		"accesskey", "accountkey", "apikey", "privatekey", "encryptionkey", "sharedaccesssignature",
	}
	secretEndings = []string{"token", "pass", "pwd"}
	// A name whose last word is one of these says where a secret is kept, which is none.
	places = []string{"file", "path", "dir", "home", "provider"}
)

// isSecretName reports whether the name of a property, variable or option says that its value is a secret.
func isSecretName(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return strings.ContainsRune("._-", c) })
	plain := strings.Join(words, "")
	endsName := func(ending string) bool { return strings.HasSuffix(plain, ending) }
	isInName := func(part string) bool { return strings.Contains(plain, part) }
	if len(words) == 0 || slices.Contains(places, words[len(words)-1]) {
		return false
	}
	// Azure's shared access signature: in a setting, or in the query of a URL.
	if slices.Contains(words, "sas") || plain == "sig" {
		return true
	}
	return slices.ContainsFunc(secretParts, isInName) || slices.ContainsFunc(secretEndings, endsName)
}

// isSecretOption reports whether a word is such as --password, which the next word then gives a value.
func isSecretOption(word, next string) bool {
	isOption := strings.HasPrefix(word, "-") && nameAt(word, 0) == word
	return isOption && isSecretName(word) && next != "" && !strings.HasPrefix(next, "--")
}

// nameAt returns the name that starts at an offset of text, or "".
func nameAt(text string, start int) string {
	end := start
	for end < len(text) && isInName(text[end]) {
		end++
	}
	return text[start:end]
}

func isInName(c byte) bool {
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	isDigit := '0' <= c && c <= '9'
	return isLetter || isDigit || c == '.' || c == '_' || c == '-'
}

// eachSetting finds NAME=VALUE and --NAME VALUE with a secret's name, wherever they stand in a word.
// It calls use with the value, and with what stands before that.
func eachSetting(word string, use func(label, value string)) {
	for start := 0; start < len(word); start++ {
		name := nameAt(word, start)
		rest := word[start+len(name):]
		afterSpaces := strings.TrimLeft(rest, " ")
		switch {
		case strings.HasPrefix(rest, "=") && isSecretName(name):
			use(name+"=", valueAfter(word[:start], rest[1:]))
		case afterSpaces != rest && isSecretOption(name, afterSpaces):
			use(word[start:len(word)-len(afterSpaces)], valueAfter(" ", afterSpaces))
		}
		start += len(name)
	}
}

// valueAfter cuts a value from the start of rest. What stands before its name tells where it ends.
func valueAfter(before, rest string) string {
	for _, quote := range []string{`"`, `'`, `\"`} {
		if quoted, isQuoted := strings.CutPrefix(rest, quote); isQuoted {
			if value, _, isClosed := strings.Cut(quoted, quote); isClosed && value != "" {
				return value
			}
		}
	}
	if before == "" { // the whole word is one setting
		return rest
	}
	switch last := before[len(before)-1]; last {
	case '"', '\'':
		return upToAny(rest, string(last))
	case '=', ',': // a list of variables
		return upToNextSetting(rest)
	case ';': // a connection string
		return upToAny(rest, ";")
	case '?', '&': // a URL
		return upToAny(rest, "& \t\n")
	}
	return upToAny(rest, " \t\n")
}

func upToAny(text, ends string) string {
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end]
	}
	return text
}

// upToNextSetting cuts a list at the first comma that is followed by NAME=.
func upToNextSetting(list string) string {
	for i, c := range list {
		if name := nameAt(list, i+1); c == ',' && name != "" && strings.HasPrefix(list[i+1+len(name):], "=") {
			return list[:i]
		}
	}
	return list
}

// span is a stretch of text.
type span struct{ start, end int }

// passwordsInURIs finds the secret of each scheme://user:secret@host. As in old S3 keys, it may hold a slash.
func passwordsInURIs(text string) (passwords []span) {
	for at := 0; ; {
		next := strings.Index(text[at:], "://")
		if next < 0 {
			return passwords
		}
		at += next + len("://")
		location, _, _ := strings.Cut(text[at:], "://")
		user, rest, _ := strings.Cut(upToAny(location, " \t\n"), ":")
		first := strings.Index(rest, "@")
		if first <= 0 || strings.ContainsAny(user, "/[") || startsWithPort(rest) {
			continue
		}
		start := at + len(user) + len(":")
		length := first + strings.LastIndex(upToAny(rest[first:], "/,"), "@")
		passwords = append(passwords, span{start, start + length})
	}
}

// startsWithPort tells host:8020/a@b from user:secret@host.
func startsWithPort(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	digits := len(text) - len(rest)
	return 2 <= digits && digits <= 5 && strings.IndexAny(rest, `/"'`) == 0
}
