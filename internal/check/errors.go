package check

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
)

// This file holds the errors of a log that are no list of a cycle's members against what was found.

// strandedInLog returns the objects whose provider a log says is gone, as a state. It returns nil if there are none.
func strandedInLog(log *engineio.Log) *engineio.State {
	if log == nil {
		return nil
	}
	var objects []engineio.Object
	for _, e := range log.Errors {
		if object, found := e.Stranded(); found && e.Heading == engineio.ProviderNotPresent {
			objects = append(objects, object)
		}
	}
	if objects == nil {
		return nil
	}
	return &engineio.State{Objects: objects}
}

// matchErrors says which errors of the log nothing in the result explains. If that is all of the log, it is an error.
func (r *root) matchErrors() {
	const most = 3
	if r.opts.Log == nil || verdict(&r.result.Common) == result.Failed {
		return
	}
	errors := r.opts.Log.Errors
	strangers := slices.DeleteFunc(slices.Clone(errors), r.explains)
	severity := result.Warning
	if len(strangers) == len(errors) && len(r.result.Cycles) == 0 {
		severity = result.Error
	}
	for _, e := range strangers[:min(len(strangers), most)] {
		if unknown.IsOtherFault(e) {
			r.result.Diagnostics = append(r.result.Diagnostics, result.Diagnostic{
				Severity: severity, Summary: "The error is not about an unknown value",
				Detail: result.Say("tfknot explains \"%s\" only for a value that is not known until apply. "+
					"This one is of a null, a wrong type or the like, and the engine's own text says which.", e.Heading).Plain(),
			})
			continue
		}
		detail := result.Say("tfknot finds nothing in these files that causes its \"%s\".", e.Heading)
		if e.File != "" {
			detail = result.Say("tfknot finds nothing in these files that causes its \"%s\" at %s:%d.", e.Heading, e.File, e.Line)
		}
		r.result.Diagnostics = append(r.result.Diagnostics, result.Diagnostic{
			Severity: severity, Summary: "The error does not match this folder",
			Detail: result.Sentences(detail, "They may have changed since, or the cause is in another root or an unread module.").Plain(),
		})
	}
}

func (r *root) explains(e engineio.Error) bool {
	switch e.Heading {
	case engineio.SelfReferential:
		return slices.ContainsFunc(r.result.Cycles, func(c *result.Cycle) bool { return e.IsOn(r.tree.Root.Module.Dir, c.Set) })
	case engineio.ProviderNotPresent:
		return slices.ContainsFunc(r.result.Findings, func(f *result.Finding) bool {
			return f.Topic == result.OfProviders && f.Severity == result.Error
		})
	}
	for _, site := range r.unknowns {
		if site.IsAbout(e) {
			return true
		}
	}
	return slices.ContainsFunc(r.result.Findings, func(f *result.Finding) bool { return f.Range != nil && r.isAt(e, f.Range.Place) })
}

func (r *root) isAt(e engineio.Error, place *graph.Range) bool {
	return place != nil && e.IsAt(r.tree.Root.Module.Dir, place.File, place.Line)
}
