package forgetest

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"testing"
)

const graphQLPath = "/api/graphql"

// GitHub starts a server laid out as Enterprise Server is, whose token is a
// workflow's: REST will not say whose it is.
func GitHub(t testing.TB) *Server {
	s := &Server{Self: "github-actions[bot]", maxBody: 65_536, encode: func(c Comment) object {
		return object{"id": c.ID, "body": c.Body, "user": object{"login": c.Author}}
	}}
	list := func(w http.ResponseWriter, r *http.Request) {
		items, next, size := s.page(r, s.comments, 30)
		if next != 0 {
			w.Header().Set("Link", fmt.Sprintf(`<%s/repositories/1/issues/%d/comments?per_page=%d&page=%d>; rel="next"`, s.APIURL, Number, size, next))
		}
		reply(w, http.StatusOK, items)
	}
	const issues = "/api/v3/repos/" + Repo + "/issues/"
	comments := strconv.Itoa(Number) + "/comments"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+issues+comments, list)
	mux.HandleFunc("GET /api/v3/repositories/1/issues/"+comments, list)
	mux.HandleFunc("POST "+issues+comments, s.create)
	mux.HandleFunc("PATCH "+issues+"comments/{id}", s.update)
	mux.HandleFunc("DELETE "+issues+"comments/{id}", s.remove)
	mux.HandleFunc("GET /api/v3/user", func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
	})
	mux.HandleFunc("POST "+graphQLPath, func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"data": object{"viewer": object{"login": s.Self}}})
	})
	s.start(t, mux, "/api/v3", func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+Token })
	return s
}

// GitLab starts a server whose token is a project's.
func GitLab(t testing.TB) *Server {
	s := &Server{Self: "project_42_bot", maxBody: 1_000_000, encode: func(c Comment) object {
		return object{"id": c.ID, "body": c.Body, "system": c.System, "author": object{"username": c.Author}}
	}}
	mux := http.NewServeMux()
	for _, project := range []string{ProjectID, url.PathEscape(Repo)} {
		notes := fmt.Sprintf("/api/v4/projects/%s/merge_requests/%d/notes", project, Number)
		mux.HandleFunc("GET "+notes, func(w http.ResponseWriter, r *http.Request) {
			newestFirst := slices.Clone(s.comments)
			slices.Reverse(newestFirst)
			items, next, _ := s.page(r, newestFirst, 20)
			if next != 0 {
				w.Header().Set("X-Next-Page", strconv.Itoa(next))
			}
			reply(w, http.StatusOK, items)
		})
		mux.HandleFunc("POST "+notes, s.create)
		mux.HandleFunc("PUT "+notes+"/{id}", s.update)
		mux.HandleFunc("DELETE "+notes+"/{id}", s.remove)
	}
	mux.HandleFunc("GET /api/v4/user", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"id": 1, "username": s.Self})
	})
	s.start(t, mux, "/api/v4", func(r *http.Request) bool { return r.Header.Get("Private-Token") == Token })
	return s
}
