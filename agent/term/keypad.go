package term

import uv "github.com/charmbracelet/ultraviolet"

// keypadKey is a key of the numeric keypad in each of its forms.
type keypadKey struct {
	twin        rune // the ordinary key that does the same
	application byte // what follows SS3 in application mode, if anything
	kitty       int
}

// keypadKeyOf returns zeros for a key that is not on the keypad.
func keypadKeyOf(code rune) keypadKey {
	if n := code - uv.KeyKp0; n >= 0 && n <= 9 {
		return keypadKey{'0' + n, 'p' + byte(n), 57399 + int(n)}
	}
	return map[rune]keypadKey{
		uv.KeyKpDecimal:  {'.', 'n', 57409},
		uv.KeyKpDivide:   {'/', 'o', 57410},
		uv.KeyKpMultiply: {'*', 'j', 57411},
		uv.KeyKpMinus:    {'-', 'm', 57412},
		uv.KeyKpPlus:     {'+', 'k', 57413},
		uv.KeyKpEnter:    {uv.KeyEnter, 'M', 57414},
		uv.KeyKpEqual:    {'=', 'X', 57415},
		uv.KeyKpComma:    {',', 'l', 57416},
		uv.KeyKpSep:      {',', 'l', 57416},
		uv.KeyKpLeft:     {uv.KeyLeft, 0, 57417},
		uv.KeyKpRight:    {uv.KeyRight, 0, 57418},
		uv.KeyKpUp:       {uv.KeyUp, 0, 57419},
		uv.KeyKpDown:     {uv.KeyDown, 0, 57420},
		uv.KeyKpPgUp:     {uv.KeyPgUp, 0, 57421},
		uv.KeyKpPgDown:   {uv.KeyPgDown, 0, 57422},
		uv.KeyKpHome:     {uv.KeyHome, 0, 57423},
		uv.KeyKpEnd:      {uv.KeyEnd, 0, 57424},
		uv.KeyKpInsert:   {uv.KeyInsert, 0, 57425},
		uv.KeyKpDelete:   {uv.KeyDelete, 0, 57426},
		uv.KeyKpBegin:    {uv.KeyBegin, 0, 0},
	}[code]
}
