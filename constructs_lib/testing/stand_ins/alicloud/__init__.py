"""A stand-in for the `aliyun/alicloud` provider. It opens no connection.

It serves the real provider's schema (1.289.0, trimmed to the types in use), enforces its declared
limits, and plans, reads and updates as its source does. Its cloud is a folder of JSON files, whose
defaults come from the API's documentation.
"""
