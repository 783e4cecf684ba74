{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- range $part := list "web" "worker" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $.Release.Name }}-{{ $part }}
  labels: {{- include "regrade.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "regrade.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $part }}
  policyTypes: [Ingress, Egress]
  {{- /* An empty `from` would let everyone in. */}}
  {{- $ingress := list }}
  {{- if and (eq $part "web") $policy.webFrom }}
  {{- $ingress = append $ingress (dict "from" $policy.webFrom "ports" (list (dict "port" 8080))) }}
  {{- end }}
  {{- if and $.Values.metrics.enabled $policy.metricsFrom }}
  {{- $ingress = append $ingress (dict "from" $policy.metricsFrom "ports" (list (dict "port" 9464))) }}
  {{- end }}
  ingress: {{ toJson $ingress }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    # Workers run repositories' code, which must reach neither the cluster nor the cloud's metadata service.
    - ports: [{ port: 443 }]
      to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
    {{- range $policy.egress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
