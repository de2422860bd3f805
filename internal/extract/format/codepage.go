package format

import "strconv"

var codePageLabels = map[int]string{
	866: "ibm866", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 1200: "utf-16le", 10000: "macintosh",
	10007: "x-mac-cyrillic", 20127: "us-ascii", 20866: "koi8-r", 21866: "koi8-u", 50220: "iso-2022-jp",
	50221: "iso-2022-jp",
	50222: "iso-2022-jp", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030", 65001: "utf-8",
}

// CodePage returns the label for one of Windows's code pages, or nothing for 0.
func CodePage(number int) string {
	const isoParts = 28590
	switch label, isListed := codePageLabels[number]; {
	case isListed, number == 0:
		return label
	case number > isoParts && number <= isoParts+16:
		return "iso-8859-" + strconv.Itoa(number-isoParts)
	}
	return "windows-" + strconv.Itoa(number)
}
