package searchpane

import (
	"context"
	"slices"

	"forage/engine"
	"forage/providers"
	"forage/providers/wire"
)

const libraryProvider = "library"

// withLibraryMatches answers from the library for a search whose every provider could not be reached.
// Their failures stay in the report. If the library has nothing, so does the error.
func withLibraryMatches(
	ctx context.Context, e *engine.Engine, caller engine.Caller, request engine.SearchRequest,
	failed engine.SearchReport, failure error,
) (engine.SearchReport, error) {
	reached := func(o engine.Outcome[providers.Results]) bool {
		return o.Err == nil || o.Err.Kind != wire.Transport && o.Err.Kind != wire.Timeout
	}
	if failure == nil || len(failed.Outcomes) == 0 || slices.ContainsFunc(failed.Outcomes, reached) {
		return failed, failure
	}
	request.Providers = []string{libraryProvider}
	report, err := e.Search(ctx, caller, request, nil)
	if err != nil || len(report.Hits()) == 0 {
		return failed, failure
	}
	report.Outcomes, report.Fallback = slices.Concat(failed.Outcomes, report.Outcomes), true
	report.Warnings = append(report.Warnings, "The web could not be reached, so these are matches from your library.")
	return report, nil
}
