terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
    kubectl    = { source = "alekc/kubectl" }
  }
}

variable "kubeconfig" {}
variable "word" { sensitive = true }

provider "kubernetes" { config_path = var.kubeconfig }
provider "kubectl" { config_path = var.kubeconfig }

data "kubernetes_namespace_v1" "default" {
  metadata { name = "default" }
}

resource "kubernetes_namespace_v1" "shop" {
  metadata { name = "shop" }
}

module "app" {
  source    = "./app"
  for_each  = toset(["cart", "web"])
  name      = each.key
  namespace = kubernetes_namespace_v1.shop.metadata[0].name
}

resource "kubernetes_manifest" "settings" {
  for_each = { "a \"b\" $${c}" = "one", "d.e" = "two" }
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = each.value, namespace = "default" }
    data       = { text = "$${literal}", dsn = "db://${var.word}" }
  }
  field_manager { name = "platform" }
}

resource "kubernetes_manifest" "login" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "login", namespace = "default" }
    data       = { word = base64encode(var.word) }
  }
}

resource "kubernetes_manifest" "widget" {
  count = 2
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata   = { name = "widget-${count.index}", namespace = "default" }
    spec       = { sizes = [count.index, 2.5], on = true }
  }
  timeouts { create = "2m" }
}

resource "kubectl_manifest" "client_side" {
  override_namespace = kubernetes_namespace_v1.shop.metadata[0].name
  yaml_body          = "{apiVersion: v1, kind: ConfigMap, metadata: {name: three}, data: {a: b, c: d}}"
}

resource "kubectl_manifest" "server_side" {
  server_side_apply = true
  yaml_body         = "{apiVersion: v1, kind: ConfigMap, metadata: {name: four}, data: {a: b, c: d}}"
}

resource "kubectl_manifest" "token" {
  yaml_body = yamlencode({
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "token", namespace = "default" }
    stringData = { word = var.word }
  })
}
