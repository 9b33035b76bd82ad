CREATE TABLE public.ringmill_key_versions (
    name character varying(128) NOT NULL,
    version bigint NOT NULL,
    algorithm character varying(64) NOT NULL,
    public_key bytea NOT NULL,
    master_key_id character varying(16) NOT NULL,
    sealed bytea NOT NULL,
    created bigint NOT NULL
);

CREATE TABLE public.ringmill_keys (
    name character varying(128) NOT NULL,
    version bigint NOT NULL,
    state character varying(16) NOT NULL
);

CREATE TABLE public.ringmill_schema (
    version_num character varying(32) NOT NULL
);

CREATE TABLE public.ringmill_store (
    id integer NOT NULL,
    change_id character varying(32) NOT NULL,
    master_key_id character varying(16) NOT NULL
);

ALTER TABLE ONLY public.ringmill_key_versions
    ADD CONSTRAINT ringmill_key_versions_pkey PRIMARY KEY (name, version);

ALTER TABLE ONLY public.ringmill_keys
    ADD CONSTRAINT ringmill_keys_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.ringmill_schema
    ADD CONSTRAINT ringmill_schema_pkc PRIMARY KEY (version_num);

ALTER TABLE ONLY public.ringmill_store
    ADD CONSTRAINT ringmill_store_pkey PRIMARY KEY (id);

CREATE INDEX ix_ringmill_key_versions_master_key_id ON public.ringmill_key_versions USING btree (master_key_id);
