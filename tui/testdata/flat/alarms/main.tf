variable "broker" {}

resource "aws_cloudwatch_metric_alarm" "queue" {
  alarm_name = var.broker
}
