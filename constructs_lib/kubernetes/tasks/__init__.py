"""The `terraform_data` resources that run the program of `constructs_lib.live` during a deploy."""
