package yaml

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/analysis/internal/rule"
)

var permissions = &rule.Rule{
	Doc: rule.Doc{
		ID: "GHA-S101-PERMISSIONS", Languages: inYAML,
		Severity: rule.Medium, Complexity: 0.25, Safety: rule.Review,
		Summary: "A GitHub workflow with a job whose `permissions` are set neither there nor at the top.",
		Why: "The job's token has the repository's default rights, which may include writing, and every action that it runs gets them. " +
			"A workflow whose only trigger is `workflow_call` has its caller's permissions, and is left alone.",
		Example: "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    timeout-minutes: 10\n    steps:\n      - run: make test\n",
		UseInstead: "on: push\npermissions:\n  contents: read\n" +
			"jobs:\n  test:\n    runs-on: ubuntu-latest\n    timeout-minutes: 10\n    steps:\n      - run: make test\n",
		Fix:        "Adds `permissions: contents: read` at the top. A job that publishes or comments needs more.",
		References: []string{"https://docs.github.com/en/actions/reference/workflows-and-actions/workflow-syntax#permissions"},
	},
	Check: inWorkflow(checkPermissions),
}

func checkPermissions(p *rule.Pass, workflow *yaml.Node) {
	if !lacks(workflow, "permissions") || isReusableOnly(valueOf(workflow, "on")) {
		return
	}
	key, jobs := entry(workflow, "jobs")
	for name, job := range pairs(jobs) {
		if !lacks(job, "permissions") {
			continue
		}
		indent := strings.Repeat(" ", max(name.Column-key.Column, 1))
		p.Report(rule.Report{
			Span: streamOf(p).span(key), Message: "the workflow sets no permissions, so its token has the repository's default rights",
			Fix: addEntry(p, "Limit the token to reading contents", workflow, key, "permissions:", indent+"contents: read"),
		})
		return
	}
}

// isReusableOnly reports whether workflow_call is the only trigger in the value of "on".
func isReusableOnly(on *yaml.Node) bool {
	switch {
	case on == nil:
		return false
	case on.Kind == yaml.MappingNode && len(on.Content) == 2, on.Kind == yaml.SequenceNode && len(on.Content) == 1:
		on = on.Content[0]
	}
	return on.Value == "workflow_call"
}
