"""SHA-256 of known-answer record 0, and of all 100, for each set and series.

They are those that PQClean and liboqs publish, and those of the submitters' files for NIST's
round 3. NTRU Prime's `pqclean` series has no published hash of all 100, except for sntrup761.
"""

HASHES = {
    ("Kyber512", "nist"): (
        "bb0481d3325d828817900b709d23917cefbc10026fc857f098979451f67bb0ca",
        "0435224d77cc89bf77b82aa82af254b62f25d24e18c44dcd0aa9473cde97217a",
    ),
    ("Kyber768", "nist"): (
        "89e82a5bf2d4ddb2c6444e10409e6d9ca65dafbca67d1a0db2c9b54920a29172",
        "b3a12005fe1ce49f5df510aea6a56bfa4bdc2d3d706afb0361d70dc88188a2a6",
    ),
    ("Kyber1024", "nist"): (
        "5afcf2a568ad32d49b55105b032af1850f03f3888ff9e2a72f4059c58e968f60",
        "b72b97eb9270d76f2c7a8a0b03022c81c879af9e247abff52405127d77dd3a46",
    ),
    ("NTRU-HPS-2048-509", "nist"): (
        "fc314366fbe795e2db6d29abb9f5b2ff43f0f608d0bd66161f9450364f0d271b",
        "d204a151fd8d10e0f6fe484d55362d779fbcb468ac5ae2cd18409b1fd76b4641",
    ),
    ("NTRU-HPS-2048-677", "nist"): (
        "33e2cad6c2a2f17991517050d7a1b745908c84b8283a4e0f07dbe6f62d166507",
        "3489450d349454bf4914f7947a33ebc6bc5e16d15d19da6820a8168e125a1084",
    ),
    ("NTRU-HPS-4096-821", "nist"): (
        "1a8382ae0c801a43cf461c98d22743f5b2d8a1ffed1b1df0dd767de2c2874597",
        "143f43534b9705f6485b4a3f1cefda3283f12550e88e294c743b72a9f7d3fcba",
    ),
    ("NTRU-HRSS-701", "nist"): (
        "501e000c3eb374ffbfb81b0f16673a6282116465936608d7d164b05635e769e8",
        "684d7e77641399b136fbb4b9261bdca6e83887453a0565e2aef3540821138ada",
    ),
    ("LightSaber", "nist"): (
        "dc2233ae221cfabbb1db5ab1a76c93967d37de9f87a8092561f95ab28eff6061",
        "cada342810f6a9c3458946c1e9a597de2cd24d2917b1a9470134dfc69203bd3f",
    ),
    ("Saber", "nist"): (
        "c9e2c16f41f162c607a1d5704107159e5e12713b9bb8c356b1d68b216e79096e",
        "fd4245143bb26dc0f5b5fa1dc291b1cd5db24f66d2001c28e6d1b35a5ae90067",
    ),
    ("FireSaber", "nist"): (
        "937d9b2e139112e13d4093a6afe715deff476e4d578208b9e8e1809de43835cd",
        "6e4d64ff9e509606e893fef8ad3b23b79937b7fd1f6de475e6ae81325d440e92",
    ),
    ("sntrup653", "pqclean"): (
        "0d8643f1c81a20f4de836542224c49f01a3d4498d612f98577d76710896ed7fc",
        "7b2c3debcbc76d47cdabaf55b51ca517304fdbba3aea90b50b84f56ca8d8a5a4",
    ),
    ("sntrup653", "submission"): (
        "91dae8987131825001061f9d194bbfde53b3d17f3962f6992a3ec5fa3cf141d7",
        "64780b00a2be684092395899c2de1ca4ccfdc1ecb87ef58db4a1d56a44c91c52",
    ),
    ("sntrup761", "pqclean"): (
        "afc42c3a5b10f4ef69654250097ebda9b9564570f4086744b24a6daf2bd1f89a",
        "36e1e53d4e6e295e8fb804449958ad9a3719aa350e91933c65791b9117382d57",
    ),
    ("sntrup761", "submission"): (
        "2eba10673b9077530ba9c063d22f2534e415a6da42985c333c6baee133cc0ff1",
        "497090f27b0e1d15a4a36aaee674b3131d859fdcb864a4ecbc50b184d5515461",
    ),
    ("sntrup857", "pqclean"): (
        "8e58185a923122f15522eba1626f7f01f5bd5aa4503c1245df88f0e31a22d967",
        "40fe677ac87f2f828582c2113fa32aaa6bbfb156eb191ecd8763796da727cb26",
    ),
    ("sntrup857", "submission"): (
        "eb63dfbd70483c57c558f00db8211a723255c0c86e395ab4ce88148a623b2d27",
        "5f1f04fe11d71997502fc8cbeaccd76532ee717bad3e722b0d2e8e4871b44930",
    ),
    ("sntrup953", "pqclean"): (
        "8c786712c07f62d81a1f5e3952db73d0b789d55ca72fd601ba23d20a309bf85c",
        "73e9bfb909e228def75eebc8a7fe91df1bcbc8f679ec6dca4bc0fecc66924e91",
    ),
    ("sntrup953", "submission"): (
        "3bd03d074960bfb2ffd525419afa6c230801ffb0b1e2680094efb4d5a7d43f2c",
        "269c5b8d50f34bdeb30a7ad8ebde33c401d0629be6732297b9dd93c154354e51",
    ),
    ("sntrup1013", "pqclean"): (
        "bbc3d76c65da19761a671321c7a1aefa3d2abaf876c1b1d7c892c71665bf6a0e",
        "0e059d5706416759b0bde9dfe7527c0d9130b4dcfa04654a975d2e64d2db4bad",
    ),
    ("sntrup1013", "submission"): (
        "f1304c75ab8857ea18a91ba17590960d9c053390094059f2bca19370896f0688",
        "c1817dc8bb528ba7f6ae91a336e86d2c585dd1fd17556e20676f9482eedca4f0",
    ),
    ("sntrup1277", "pqclean"): (
        "d87346476ee6d70d6a8b27f811bf3cf20c1bd2b2d836f64c9c83348d5769865a",
        "b68ccfc185e83a8546a89e2080541557c57d58b52f00bca922b814136203d12b",
    ),
    ("sntrup1277", "submission"): (
        "12d98f148872df2c65bee121dcffaac156a96891239fdaa3b59b494c4bb04b15",
        "39a479b5323e829e3bbdd5940f2f317840e7e497d0132b2cadb123d961d82648",
    ),
    ("ntrulpr653", "pqclean"): (
        "1b24f14e46c7a2fe7d3b5b1d15f5d901311e1a94d64d35ee2e17a6deb7a75d61",
        "d3fe87933714ab0ee6debc2130e6241285836e9a281e24c77ca0d15d6f0fdeb4",
    ),
    ("ntrulpr653", "submission"): (
        "6f8be58bb5d9785a0693fa8d34f5d89193757e1244e26f6182372c3e6de84fb2",
        "12e8e8e5ccf65cb6b9a6e68aa88fa29b8704450a9275e5ad7551e528bb2250de",
    ),
    ("ntrulpr761", "pqclean"): (
        "06aa733e296035f1f171c4f48d1700571979cb0ccb27a4c0479c3ca32684797f",
        "a692bb9abfb3697eb41ba3f1a1495820730529afe4353e9baff5b2cf86f9cd06",
    ),
    ("ntrulpr761", "submission"): (
        "212f68484864e927c674a656ea44ea0f47c048d0dd3518b102c98a9eacd16a72",
        "6a5d353d97c7d4b75086d6f2aa0983d96a2d41f1a315297fcec7aeacacfc7946",
    ),
    ("ntrulpr857", "pqclean"): (
        "b5816d6156b856a42b9152322b23aca53db17c67c8b30ba660e1ff6d389d2608",
        "8b7115108a27c4af8e1c60140dc8bbb5547663d98067a6a82b362e21c554eb42",
    ),
    ("ntrulpr857", "submission"): (
        "cc8c8b8f3e31c07cce27c0e54c636884426593bf0f71c6e9215bde2ed3f516ef",
        "e3cce7d7ff4d2c9e44bbb20f0d1843ee27f8c5f21c44765b0dafca0144a1bbdb",
    ),
    ("ntrulpr953", "pqclean"): (
        "cd3b185326a50921f9962da5306f0abe776c1e0e7d28e4c29c65e0e360bf03a6",
        "8200fdedb53c8f3480a8ee79bd4c2ebd0ad7d56bd8df6c60ec7c8303d53cb13f",
    ),
    ("ntrulpr953", "submission"): (
        "24032610b4b308abfedbfdd39216a030754f30709d69b2785fa11d3821eeb6de",
        "84f1196c915128f91a2cb63c7f0e989326647f49cec3d192a2ab085318867c70",
    ),
    ("ntrulpr1013", "pqclean"): (
        "6b1dfcc1ec5b899cdc75e3cc3e320cd45a2bcdbf1ae1a29e1b7eadcd94f02e06",
        "d54d72a39dfb68bc12436201445af72ba236256d72f45c18e7608a5aa9fa49f1",
    ),
    ("ntrulpr1013", "submission"): (
        "98fea0d37c5c189ad5daf978d18af2327e8852947ca43461feab30268eb36132",
        "9cb7ae81a96e469507f38b9659b08f7d221fa03656f47089a553eb6adb086aea",
    ),
    ("ntrulpr1277", "pqclean"): (
        "93bc0a78461614cf46625741dfebdfb3dee1421e47d6952b0b0089ef7c3a5369",
        "8d6851df363632e1401607ac6fe80ab556a1f59c1314b557f39d20f452c42edd",
    ),
    ("ntrulpr1277", "submission"): (
        "d8b95d87a203196b52223038fff2001a9450be7dbeb607e77655c77bf34e688c",
        "61add9441fe28d65cefffcfbede9cf7a7e7fc22b901ab1373a3996f44323e55f",
    ),
}
