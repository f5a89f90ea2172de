# A function and its log group, with a cycle that `tfknot fix --write` ends safely.

variable "role_arn" {
  type = string
}

resource "aws_cloudwatch_log_group" "resize" {
  name              = "/aws/lambda/${aws_lambda_function.resize.function_name}"
  retention_in_days = 14
}

resource "aws_lambda_function" "resize" {
  function_name = "resize"
  role          = var.role_arn
  runtime       = "python3.13"
  handler       = "resize.handler"
  filename      = "resize.zip"

  # Otherwise the first call makes a log group that keeps its logs for ever.
  depends_on = [aws_cloudwatch_log_group.resize]
}
