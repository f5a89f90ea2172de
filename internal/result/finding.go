package result

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Topic is what a finding is about, as it stands before a noun: "2 provider warnings".
type Topic string

// The topics.
const (
	OfProviders    Topic = "provider"
	OfDependencies Topic = "dependency"
	OfPlans        Topic = "plan"
	OfReplacements Topic = "replacement"
)

// Finding is something other than a cycle that is broken, or will break.
type Finding struct {
	ID       string
	Rule     string
	Topic    Topic
	Severity Severity
	// Likely is true when it rests on a guess, such as at what an unread module holds.
	Likely bool
	Status Status
	Sharing
	Address string
	Title   Prose
	// Message says what will go wrong, and when.
	Message Prose
	// Chain is the steps that cause it. It is not a loop, and may be empty.
	Chain []Step
	// Origin has the addresses of the resources at the far end of a value that is not known.
	Origin []string
	// Replaces has those of the resources that a deferred read replaces.
	Replaces []string
	Advice   Prose
	// Sketch is code or commands that go with the advice, with secrets masked. It may be empty.
	Sketch string
	Range  *Range
	// Fixes are the edits that end it. Most findings have none.
	Fixes []Fix

	// RuleTitle heads all findings of the rule.
	RuleTitle string
	// Cycle, if set, is a cycle that has the same cause.
	Cycle *Cycle
}

// Repeats reports whether telling a cycle has told the finding's cause too.
func (f *Finding) Repeats() bool { return f.Cycle != nil && f.Cycle.Status == f.Status }

// FindingID is the same for as long as a rule objects to an address, wherever lines move.
func FindingID(rule, address string) string {
	sum := sha256.Sum256([]byte(rule + "\n" + address))
	return hex.EncodeToString(sum[:4])
}

// CountFindings counts at least one finding, with their topic if they share one.
func CountFindings(findings []*Finding) string {
	noun := "finding"
	if !slices.ContainsFunc(findings, func(f *Finding) bool { return f.Topic != findings[0].Topic }) {
		noun = string(findings[0].Topic) + " finding"
	}
	return Count(len(findings), noun)
}
