package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"keyroute/internal/hadoop/codec"

	"golang.org/x/text/unicode/norm"
)

// FileNames returns a name for each group's file. Each is visible, stays in its folder,
// and differs from the others even where case and composed accents are not told apart.
func (r *Rules) FileNames() []string {
	names := make([]string, len(r.Groups))
	taken := map[string]bool{}
	for p, group := range r.Groups {
		name := escapeCodec(escapeFileName(group.Name))
		for name == "" || taken[fold(name)] {
			name += fmt.Sprintf("-%d", p)
		}
		names[p] = name
		taken[fold(name)] = true
	}
	return names
}

// escapeFileName writes unsafe characters as %XX, and cuts a long name short.
func escapeFileName(text string) string {
	const maxLength = 200
	var name strings.Builder
	for text != "" && name.Len() < maxLength {
		c, size := utf8.DecodeRuneInString(text)
		unsafe := !unicode.IsGraphic(c) || strings.ContainsRune("/\\:%\ufffd", c)
		badStart := name.Len() == 0 && strings.ContainsRune("._-", c) // hidden, or taken for an option
		if unsafe || badStart {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&name, "%%%02X", b)
			}
		} else {
			name.WriteRune(c)
		}
		text = text[size:]
	}
	return name.String()
}

// escapeCodec escapes the dot of a suffix by which a reader would take the file for a compressed one, as in cn.gz.
func escapeCodec(name string) string {
	suffix := path.Ext(name)
	isLZO := slices.Contains([]string{".lzo", ".lzo_deflate"}, strings.ToLower(suffix)) // a cluster may have that codec too
	if !codec.Compressed(name) && !isLZO {
		return name
	}
	return strings.TrimSuffix(name, suffix) + "%2E" + suffix[1:]
}

func fold(name string) string { return norm.NFC.String(strings.ToLower(strings.ToUpper(name))) }
