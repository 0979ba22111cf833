package suppress

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
)

var (
	// gosecTag captures the rest of a group of comments, as the codes may stand on later lines.
	gosecTag     = lazy.Regexp(`(?ms)^[ \t]*#nosec(.*)`)
	gosecDisable = lazy.Regexp(`^//gosec:disable( .*)?$`)
	gosecCode    = lazy.Regexp(`G[0-9]{3}`)
)

var gosecForm = &form{tool: "gosec", reasonMark: " -- "}

// readGosec reads "#nosec" and "//gosec:disable". Each covers the lines
// of the node with which go/ast associates the comment, which is beside or below it.
func readGosec(f goFile) []directive {
	var found []directive
	for node, groups := range ast.NewCommentMap(f.positions, f.tree, f.tree.Comments) {
		for _, group := range groups {
			words, ok := gosecWords(group)
			if !ok {
				continue
			}
			list, reason, _ := strings.Cut(words, "--")
			codes := gosecCode().FindAllString(list, -1)
			selects := withAliasThat(gosecCode().MatchString)
			if codes != nil {
				selects = withAlias(codes...)
			}
			span := f.linesOf(min(node.Pos(), group.Pos()), max(node.End(), group.End()))
			spelled := spelling{form: gosecForm, comment: f.spanOf(gosecComment(group)), names: codes, rest: reason}
			found = append(found, directive{spelling: spelled, selects: selects, kind: anyLine, span: span})
			if node == f.tree {
				found = append(found, onWholeFile(selects))
			}
		}
	}
	return found
}

// gosecComment returns the comment that has gosec's tag, in a group that is known to hold one.
func gosecComment(group *ast.CommentGroup) *ast.Comment {
	hasTag := func(c *ast.Comment) bool {
		return strings.Contains(c.Text, "#nosec") || gosecDisable().MatchString(c.Text)
	}
	return group.List[max(0, slices.IndexFunc(group.List, hasTag))]
}

// gosecWords returns what follows gosec's tag in a group of comments.
func gosecWords(group *ast.CommentGroup) (string, bool) {
	if match := gosecTag().FindStringSubmatch(group.Text()); match != nil {
		return match[1], true
	}
	for _, c := range group.List {
		if match := gosecDisable().FindStringSubmatch(c.Text); match != nil {
			return match[1], true
		}
	}
	return "", false
}
