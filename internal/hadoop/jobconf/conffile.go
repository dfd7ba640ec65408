package jobconf

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/ianaindex"

	"keyroute/internal/hadoop/uri"
)

// xmlProperty is a <property>, whose parts may be elements or attributes.
type xmlProperty struct {
	Name      string `xml:"name"`
	Value     string `xml:"value"`
	Final     string `xml:"final"`
	NameAttr  string `xml:"name,attr"`
	ValueAttr string `xml:"value,attr"`
	FinalAttr string `xml:"final,attr"`
}

// mergeFile adds a configuration file, except for the properties that an earlier one made final.
func (p properties) mergeFile(location string, final map[string]bool) error {
	path, err := uri.LocalPath(location)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("-conf: %w", err)
	}
	defer file.Close()
	entries, err := readConfFile(file)
	if errors.Is(err, errInclude) {
		return fmt.Errorf("-conf %s %w", path, err)
	}
	if err != nil {
		return fmt.Errorf("-conf %s is not a Hadoop configuration file: %w", path, err)
	}
	for _, entry := range entries {
		name := newName(strings.TrimSpace(cmp.Or(entry.Name, entry.NameAttr)))
		if final[name] {
			continue
		}
		// An empty value leaves the earlier one in place.
		p.set(name, cmp.Or(entry.Value, entry.ValueAttr, p[name]))
		final[name] = cmp.Or(entry.Final, entry.FinalAttr) == "true"
	}
	return nil
}

var errInclude = errors.New("uses xi:include: pass each file with a -conf of its own")

// readConfFile returns the properties of a file in their order, however deeply they are nested.
func readConfFile(file io.Reader) (entries []xmlProperty, err error) {
	decoder := xml.NewDecoder(file)
	decoder.CharsetReader = decodeCharset
	sawConfiguration := false
	for {
		token, err := decoder.Token()
		if err == io.EOF && sawConfiguration {
			return entries, nil
		}
		if err == io.EOF {
			return nil, errors.New("it has no <configuration>")
		}
		if err != nil {
			return nil, err
		}
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "configuration":
			sawConfiguration = true
		case "include":
			return nil, errInclude
		case "property":
			var entry xmlProperty
			if err := decoder.DecodeElement(&entry, &element); err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
}

func decodeCharset(name string, text io.Reader) (io.Reader, error) {
	encoding, _ := ianaindex.IANA.Encoding(name)
	if encoding == nil {
		return nil, errors.New("unknown encoding: save the file as UTF-8")
	}
	return encoding.NewDecoder().Reader(text), nil
}
