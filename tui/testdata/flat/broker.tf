resource "aws_security_group" "broker" {
  vpc_id = aws_vpc.main.id
}

resource "aws_mq_broker" "publishing" {
  security_groups = [aws_security_group.broker.id]
  subnet_ids      = [aws_subnet.private.id]
}

resource "aws_route53_record" "broker" {
  records = [aws_mq_broker.publishing.id]
}

resource "aws_lambda_invocation" "setup" {
  depends_on = [aws_mq_broker.publishing]
}
