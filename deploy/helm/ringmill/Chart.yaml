apiVersion: v2
name: ringmill
description: Post-quantum KEMs, RSA and ECC arithmetic, on software or simulated accelerators
type: application
version: 0.1.0
appVersion: "0.1.0"
