apiVersion: v1
kind: Service
metadata:
  name: {{ include "ringmill.serviceName" . }}
  labels: {{- include "ringmill.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "ringmill.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.httpPort }}, targetPort: http}
    - {name: grpc, port: {{ .Values.service.grpcPort }}, targetPort: grpc}
---
# An address for each pod: for gRPC clients that balance their own calls, and for Prometheus.
# The admin port asks for no token, so it is here alone, and never on a load balancer.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "ringmill.serviceName" . }}-pods
  labels: {{- include "ringmill.labels" . | nindent 4 }}
    app.kubernetes.io/component: pods
spec:
  clusterIP: None
  selector: {{- include "ringmill.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: admin, port: 8081, targetPort: admin}
