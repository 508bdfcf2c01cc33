// Floor only imports the five packages that forage is built on. Its start is the least that forage's can be.
package main

import (
	_ "github.com/charmbracelet/bubbles/textinput"
	_ "github.com/charmbracelet/bubbletea"
	_ "github.com/charmbracelet/glamour"
	_ "github.com/charmbracelet/x/exp/teatest"
	_ "github.com/zalando/go-keyring"
)

func main() {}
