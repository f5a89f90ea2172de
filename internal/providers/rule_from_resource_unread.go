package providers

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
)

var (
	// clusterClients are the providers that talk to a cluster, and serverSettings those of their settings that say which.
	clusterClients = []string{"kubernetes", "helm", "kubectl"}
	serverSettings = []string{"host", "cluster_ca_certificate", "config_path", "kubernetes"}
	clusterWords   = regexp.MustCompile(`(?i)cluster|kube|k8s|eks|gke|aks|endpoint|host|certificate`)
)

func namesServer(f feed) bool {
	names := settingAt(f.Ref).names()
	return len(names) > 0 && slices.Contains(serverSettings, names[len(names)-1])
}

// mayMakeCluster goes by the names of an unread call and of its output. One called outputs hands on another root's state.
func mayMakeCluster(call, output string) bool {
	return output != "outputs" && clusterWords.MatchString(call+" "+output)
}

// fromUnreadCluster finds that a provider gets its server from a module which was not read, and which has then nearly always made it.
func (w *survey) fromUnreadCluster(tracer *unknown.Tracer, provider config.Decl, feeds []feed) []finding {
	if !slices.Contains(clusterClients, path.Base(provider.Scope.Module.Source(provider.Type))) {
		return nil
	}
	servers, cause := unknownFeeds(tracer, slices.DeleteFunc(slices.Clone(feeds), func(f feed) bool { return !namesServer(f) }))
	if servers == nil {
		return nil
	}
	call, chain := cause.Origin.Address(), w.planned().Chain(cause)
	lacking, _ := unknownFeeds(tracer, feeds)
	var names []string
	for _, s := range settingsOf(lacking) {
		names = append(names, strings.Join(s.names(), "."))
	}
	return []finding{{
		on: provider, at: chain[0].Range.Place, chain: chain, likely: true, cause: call + config.StartSuffix,
		title: say("`%s` is configured from `%s`, which is likely to manage the cluster", provider.Address(), call),
		message: say("tfknot could not read that module. If it makes the cluster, then while that is being created or replaced, "+
			"a plan does not know the provider's %s, and can reach the wrong server or fail to connect.", result.Names(names, 3)),
		advice: say("Run tfknot with `--fetch` to be sure. If it does create the cluster, apply that in one root module and what runs on it in another."),
	}}
}
