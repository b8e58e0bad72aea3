apiVersion: v2
name: economizer
description: Lowers what an organisation pays for its coding agents, without changing them.
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: '>=1.30.0-0'
