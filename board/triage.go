package board

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Tier is how capable a model a card needs. Settings map each to a model.
type Tier string

const (
	Light    Tier = "light"
	Standard Tier = "standard"
	Deep     Tier = "deep"
	Hardest  Tier = "hardest"
)

// Tiers returns the tiers, cheapest first.
func Tiers() []Tier { return []Tier{Light, Standard, Deep, Hardest} }

// Effort is how hard the model should think.
type Effort string

// Efforts returns the efforts, least first.
func Efforts() []Effort { return []Effort{"low", "medium", "high", "xhigh", "max"} }

// PlanMode says whether a card is planned before it is built.
type PlanMode string

const (
	// PlanAuto leaves it to triage.
	PlanAuto   PlanMode = "auto"
	PlanAlways PlanMode = "always"
	PlanSkip   PlanMode = "skip"
)

// PlanModes returns the modes.
func PlanModes() []PlanMode { return []PlanMode{PlanAuto, PlanAlways, PlanSkip} }

// Choices are the user's for one card. An empty one is left to triage or the settings.
type Choices struct {
	Tier   Tier     `json:"tier,omitempty"`
	Effort Effort   `json:"effort,omitempty"`
	Plan   PlanMode `json:"plan,omitempty"`
	// Skills are added to those of the stages that plan and build.
	Skills []string `json:"skills,omitempty"`
}

// Check refuses a choice that does not exist.
func (ch Choices) Check() error {
	return errors.Join(oneOf("tier", ch.Tier, Tiers()), oneOf("effort", ch.Effort, Efforts()), oneOf("plan", ch.Plan, PlanModes()))
}

// oneOf refuses a value that is neither empty nor allowed.
func oneOf[T ~string](what string, value T, allowed []T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return fmt.Errorf("%s must be one of %s, not %q", what, strings.Join(names, ", "), value)
}

// Triage is what the triage stage decided.
type Triage struct {
	Tier   Tier   `json:"tier"`
	Effort Effort `json:"effort,omitempty"`
	Plan   bool   `json:"plan,omitempty"`
	Why    string `json:"why"`
	Failed bool   `json:"failed,omitempty"`
}

func failedTriage(why string) Triage {
	return Triage{Tier: Standard, Failed: true, Why: "triage failed, so the card runs at the standard tier: " + why}
}

// Model returns the tier and effort of a stage of the card. Either is empty for
// the agent's own default.
func (c *Card) Model(s Stage) (Tier, Effort) {
	if s.Tier != "" {
		return s.Tier, ""
	}
	return cmp.Or(c.Choices.Tier, c.Triage.Tier), cmp.Or(c.Choices.Effort, c.Triage.Effort)
}

// The facts that Slipway itself knows. Reports may state others.
const (
	// factTriage: the user has left triage something to decide.
	factTriage       = "triage"
	factPlan         = "plan"
	factPlanApproval = "plan_approval"
)

func isBuiltinFact(fact string) bool {
	return fact == factTriage || fact == factPlan || fact == factPlanApproval
}

func (p Policy) holds(c *Card, fact string) bool {
	plan := cmp.Or(c.Choices.Plan, p.Plan, PlanAuto)
	switch fact {
	case factTriage:
		return c.Choices.Tier == "" || plan == PlanAuto
	case factPlan:
		// A plan that has been written is seen through, whatever is chosen later.
		return plan == PlanAlways || (plan == PlanAuto && c.Triage.Plan) || c.PlanDigest != ""
	case factPlanApproval:
		return p.PlanApproval
	}
	return slices.Contains(c.Progress.Facts, fact)
}
