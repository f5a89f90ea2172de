module "alarms" {
  source = "./alarms"
  broker = aws_mq_broker.publishing.id
}
