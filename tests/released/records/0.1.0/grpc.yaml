# Recorded from commit f30b21d. Never edit it.
grpc.health.v1.Health: [Check, Watch]
grpc.reflection.v1alpha.ServerReflection: [ServerReflectionInfo]
ringmill.v1.ArithmeticService: [ModExp, BatchModExp, FieldMultiply, BatchFieldMultiply, PointMultiply, PolyMultiply]
ringmill.v1.EngineService: [ListEngines, ListAlgorithms]
ringmill.v1.KemService: [KeyGen, BatchKeyGen, Encaps, BatchEncaps, Decaps, BatchDecaps]
ringmill.v1.KeyService: [CreateKey, ListKeys, GetKey, RotateKey, DeleteKey, RestoreKey, PurgeKey, ResealKeys]
