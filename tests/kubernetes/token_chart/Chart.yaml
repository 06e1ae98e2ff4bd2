apiVersion: v2
name: tokens
version: 1.0.0
