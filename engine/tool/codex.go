package tool

import "forage/engine"

var codexTools []tool

func codexDefinitions(*engine.Engine, engine.Caller) (definitions []Definition, warnings []string) {
	return nil, nil
}
