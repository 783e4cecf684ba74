{{- range $part := list "web" "worker" }}
{{- $own := get $.Values $part }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $.Release.Name }}-{{ $part }}
  labels: {{- include "regrade.labels" $ | nindent 4 }}
spec:
  replicas: {{ int $own.replicas }}
  {{- if eq $part "worker" }}
  # Workers of two releases could rewrite one branch in two ways. Jobs wait in the queue meanwhile.
  strategy: { type: Recreate }
  {{- end }}
  selector:
    matchLabels: {{- include "regrade.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $part }}
  template:
    metadata:
      labels: {{- include "regrade.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $part }}
      annotations:
        checksum/config: {{ include "regrade.config" $ | sha256sum | quote }}
        {{- if $.Values.metrics.enabled }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
        {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ toJson $own.nodeSelector }}
      tolerations: {{ toJson $own.tolerations }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: regrade
          image: "{{ required "image.repository is required" $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          args: [serve, --config, /etc/regrade/config/config.toml, --only, {{ $part }}]
          env: {{ toJson $.Values.env }}
          ports:
            - { name: http, containerPort: 8080 }
            {{- if $.Values.metrics.enabled }}
            - { name: metrics, containerPort: 9464 }
            {{- end }}
          # It answers once the database is migrated.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          # Not /healthz: a restart does not bring the database back.
          livenessProbe:
            tcpSocket: { port: http }
          {{- if eq $part "web" }}
          # Requests keep coming until the Service has dropped the pod.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          {{- end }}
          resources: {{ toJson $own.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/regrade/config, readOnly: true }
            - { name: secrets, mountPath: /etc/regrade/secrets, readOnly: true }
            - { name: data, mountPath: /var/lib/regrade }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: config
          configMap: { name: {{ $.Release.Name }}-config }
        - name: secrets
          secret:
            secretName: {{ required "secretName is required" $.Values.secretName | quote }}
            defaultMode: 288 # 0440
        - { name: data, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
{{- end }}
