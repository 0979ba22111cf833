package yaml

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var movingRef = &rule.Rule{
	Doc: rule.Doc{
		ID: "GHA-S103-MOVING-REF", Languages: inYAML,
		Severity: rule.High, Complexity: 0.25,
		Summary: "An action or a called workflow that is taken from a branch.",
		Why: "Whatever is pushed to that branch next runs with the workflow's secrets. A workflow does not show whether a name is a branch or a tag, so only these count as branches: " +
			"`" + strings.Join(branchNames, "`, `") + "` and `refs/heads/…`.",
		Example: "on: push\npermissions: {}\njobs:\n  test:\n    runs-on: ubuntu-latest\n    timeout-minutes: 10\n    steps:\n      - uses: actions/checkout@main\n",
		UseInstead: "on: push\npermissions: {}\njobs:\n  test:\n    runs-on: ubuntu-latest\n    timeout-minutes: 10\n    steps:\n" +
			"      - uses: actions/checkout@v4 # or, safer still, a commit's full SHA\n",
		Fix:        "None: choosing a commit needs the network.",
		References: []string{"https://docs.github.com/en/actions/reference/security/secure-use#using-third-party-actions"},
	},
	Check: inWorkflow(checkRefs),
}

var branchNames = []string{"main", "master", "trunk", "develop", "dev", "next", "latest", "HEAD"}

func checkRefs(p *rule.Pass, workflow *yaml.Node) {
	for _, job := range pairs(valueOf(workflow, "jobs")) {
		checkRef(p, valueOf(job, "uses"))
		for _, step := range stepsOf(job) {
			checkRef(p, valueOf(step, "uses"))
		}
	}
}

func checkRef(p *rule.Pass, uses *yaml.Node) {
	if uses == nil {
		return
	}
	action, ref, _ := strings.Cut(strings.TrimSpace(uses.Value), "@")
	if !slices.Contains(branchNames, ref) && !strings.HasPrefix(ref, "refs/heads/") {
		return
	}
	span := streamOf(p).span(uses)
	p.Report(rule.Report{
		Span: span, Message: fmt.Sprintf("%s follows %s, which can change at any time", action, ref),
		Advice: []rule.Advice{{Text: "Pin the action on {lines} to a release's full commit hash. Look the hash up; do not guess it.", Spans: []syntax.Span{span}}},
	})
}
