package rows

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	cureUnpack = "unpack it first"
	cureSave   = "save the sheet as CSV"
	cureRename = "give the file by a name that ends in %s, or decompress it first"
)

// binaryFormats are what people bring in place of a log, known by the bytes at some offset.
var binaryFormats = []struct {
	offset            int
	magic, name, cure string
}{
	{0, "PK\x03\x04", "a zip archive", cureUnpack},
	{0, "PK\x05\x06", "a zip archive", cureUnpack},
	{0, "\xfd7zXZ\x00", "xz data", "decompress it first, as with xzcat"},
	{257, "ustar\x00", "a tar archive", cureUnpack},
	{257, "ustar  \x00", "a tar archive", cureUnpack},
	{0, "7z\xbc\xaf\x27\x1c", "a 7z archive", cureUnpack},
	{0, "Rar!\x1a\x07", "a rar archive", cureUnpack},
	{0, "\xd0\xcf\x11\xe0", "an xls workbook", cureSave},
	{0, "\x1f\x8b", "gzip data", fmt.Sprintf(cureRename, ".gz")},
	{0, "\x28\xb5\x2f\xfd", "zstd data", fmt.Sprintf(cureRename, ".zst")},
	{4, "1AY&SY", "bzip2 data", fmt.Sprintf(cureRename, ".bz2")},
}

// refuseBinary fails if a file starts as an archive or a workbook does.
// Some of those hold rows that could be read, and the rest would pass for bad rows.
func refuseBinary(file string, head []byte) error {
	for _, format := range binaryFormats {
		if !bytes.HasPrefix(head[min(format.offset, len(head)):], []byte(format.magic)) {
			continue
		}
		isWorkbook := strings.EqualFold(filepath.Ext(file), ".xlsx") || bytes.Contains(head, []byte("[Content_Types].xml"))
		if isWorkbook && strings.HasPrefix(format.magic, "PK") {
			format.name, format.cure = "an xlsx workbook", cureSave
		}
		return fmt.Errorf("%s: this is %s, not text\ncure: %s", file, format.name, format.cure)
	}
	return nil
}
