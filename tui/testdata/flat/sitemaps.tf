resource "aws_s3_bucket" "sitemaps" {
  bucket = "sitemaps"
}

resource "aws_s3_bucket_policy" "sitemaps" {
  bucket = aws_s3_bucket.sitemaps.id
}

resource "aws_s3_bucket_versioning" "sitemaps" {
  bucket = aws_s3_bucket.sitemaps.id
}
