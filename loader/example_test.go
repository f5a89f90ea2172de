package loader_test

import (
	"fmt"
	"log"

	"github.com/tfknot/tfknot/loader"
)

func ExampleLoad() {
	loaded, err := loader.Load("../testdata/cases/field/aws-lambda-log-group", loader.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, cycle := range loaded.Graph.Cycles() {
		for _, edge := range cycle.Edges {
			why := edge.Evidence[0]
			fmt.Printf("%s waits for %s (%s, line %d)\n", edge.Dependent.Address, edge.Dependency.Address, why.Kind, why.Range.Line)
		}
	}
	// Output:
	// aws_cloudwatch_log_group.thumbnails waits for aws_lambda_function.thumbnails (reference, line 24)
	// aws_lambda_function.thumbnails waits for aws_cloudwatch_log_group.thumbnails (depends_on, line 38)
}
