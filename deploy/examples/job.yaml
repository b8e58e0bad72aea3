# Runs one task through Economizer. The Secret "agent" holds ANTHROPIC_API_KEY. For Economizer the pod needs no secret:
# it shows a token of the service account "agent" (kubectl create serviceaccount agent), which the chart must accept:
#   oidc.jobs:
#     - kind: kubernetes
#       issuer: YOUR CLUSTER'S ISSUER
#       audience: economizer
#       serviceAccount: agents/agent
#       repos: [git.example.com/shop/*]
apiVersion: batch/v1
kind: Job
metadata:
  name: fix-failing-tests
spec:
  # Exit code 75 means that Economizer stopped a run that was looping; another try would cost the same again.
  backoffLimit: 0
  activeDeadlineSeconds: 3600
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: agent
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: { type: RuntimeDefault }
      volumes:
        - name: economizer
          projected:
            sources:
              - serviceAccountToken: { audience: economizer, expirationSeconds: 600, path: token }
      containers:
        - name: agent
          # Built from agent.Dockerfile.
          image: economizer-agent:0.3.0
          workingDir: /home/node
          command: [sh, -ec]
          args:
            - |
              git clone --depth 1 "$REPOSITORY" work
              cd work
              economizer run --verify 'npm test' -- claude -p "$TASK" --allowedTools 'Bash,Read,Edit'
              git diff
          env:
            - { name: REPOSITORY, value: 'https://git.example.com/shop/checkout.git' }
            - { name: TASK, value: Fix the failing tests. }
            - { name: ECONOMIZER_URL, value: 'http://economizer-api.economizer:7420' }
            - { name: ECONOMIZER_TOKEN_FILE, value: /var/run/secrets/economizer/token }
            - { name: ECONOMIZER_WORKLOAD, value: fix-failing-tests }
          envFrom:
            - secretRef: { name: agent }
          volumeMounts:
            - { name: economizer, mountPath: /var/run/secrets/economizer, readOnly: true }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
