package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"slipway/board"
)

// ParseReport reads a report as JSON, and words its errors for whoever has to mend them.
func ParseReport(text string) (result board.Report, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&result)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{
			reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.String: "a string",
			reflect.Slice: "a list", reflect.Struct: "an object",
		}
		return result, fmt.Errorf("%s must be %s", strings.TrimSuffix("the report's "+wrong.Field, "'s "), wanted[wrong.Type.Kind()])
	}
	switch {
	case errors.Is(err, io.EOF):
		err = errors.New("the report is empty")
	case err != nil:
		err = fmt.Errorf("cannot read the report as JSON: %s", strings.TrimPrefix(err.Error(), "json: "))
	case strings.TrimSpace(text[decoder.InputOffset():]) != "":
		err = errors.New("the report must be one JSON object, with nothing after it")
	}
	return result, err
}
