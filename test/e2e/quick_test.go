//go:build !realagent

package e2e

func isolate() {}

func players() map[string]player { return map[string]player{"scripted": scriptedPlayer{}} }
