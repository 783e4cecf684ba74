image:
  # Required.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  pullSecrets: []

# Required: a Secret of yours with the keys `database-url` and `admin-token`. Each of its keys is a file in
# /etc/regrade/secrets, for `config` to name.
secretName: ""

# Required: where forges and people reach it.
publicUrl: ""

# Required: the configuration's tables, except [server] and [database]. For example:
#   [[forge]]
#   name = "github"
#   kind = "github"
#   app_id = 123456
#   private_key = { file = "/etc/regrade/secrets/github-app.pem" }
#   webhook_secret = { file = "/etc/regrade/secrets/webhook-secret" }
config: ""

rescanEvery: 1h
keepRuns: 90d

# For every pod, as in a container's `env`.
env:
  - { name: REGRADE_LOG_FORMAT, value: json }

web:
  replicas: 2
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }
  nodeSelector: {}
  tolerations: []

worker:
  replicas: 2
  # Repositories at once, in each pod.
  jobs: 2
  cacheSize: 10GiB
  # Nearly all of it is for terraform and the providers. The disk holds the caches and each job's scratch copy.
  resources:
    requests: { cpu: "1", memory: 2Gi, ephemeral-storage: 12Gi }
    limits: { memory: 4Gi, ephemeral-storage: 20Gi }
  nodeSelector: {}
  tolerations: []

ingress:
  # For the host of publicUrl.
  enabled: false
  className: ""
  tlsSecretName: ""
  annotations: {}

metrics:
  # On port 9464 of each pod, with no login.
  enabled: false

networkPolicy:
  enabled: true
  # Who may reach the web pods. Narrow it to your ingress controller.
  webFrom:
    - namespaceSelector: {}
  metricsFrom:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  # Beside DNS and HTTPS to public addresses. Narrow this one to your database, and add a private forge or registry.
  egress:
    - ports: [{ port: 5432 }]
