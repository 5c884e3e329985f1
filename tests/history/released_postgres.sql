CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.alerts (
    subscription text NOT NULL,
    identity text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    armed boolean NOT NULL,
    price numeric,
    currency text,
    unsent text,
    claimed_until timestamp with time zone
);
CREATE TABLE public.finds (
    query text NOT NULL,
    offer_id bigint NOT NULL,
    still_found boolean NOT NULL
);
CREATE TABLE public.offers (
    id bigint NOT NULL,
    identity text NOT NULL,
    site text NOT NULL,
    url text NOT NULL,
    shop text,
    name text,
    brand text,
    seller text,
    condition text,
    sku text,
    gtin text,
    mpn text,
    search_text text NOT NULL,
    last_seen timestamp with time zone NOT NULL,
    vanished_at timestamp with time zone
);
CREATE SEQUENCE public.offers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.offers_id_seq OWNED BY public.offers.id;
CREATE TABLE public.prices (
    offer_id bigint NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL,
    price numeric,
    currency text,
    regular_price numeric,
    availability text
);
ALTER TABLE ONLY public.offers ALTER COLUMN id SET DEFAULT nextval('public.offers_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES
	('0001');
INSERT INTO public.alerts VALUES
	('2f2fc02e8e6591fc562996efa7c60048', '66372771acad81e9bfcbb3c7d1e8f7e7', '2026-12-29 17:02:38.969943+00', true, 45.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', '3eb00e7c7c874db1a3f2904ce82be18e', '2026-12-29 17:02:38.969943+00', true, 30.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', 'a5255dfaa95f5b59a8a695c70579acf8', '2026-12-29 17:02:38.969943+00', true, 35.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', '8a697da669e5e64d64344c5c9b366434', '2026-12-29 17:02:38.969943+00', true, 25.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', '0aed6e66a75db29e91bb7d67adce25d6', '2026-12-29 17:02:38.969943+00', true, 20.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '8e6231489e54eb7084b441bb2f61257f', '2026-12-29 17:02:45.494578+00', false, 48.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '603e4b821c319d9d7c130b68f5c9c136', '2026-12-29 17:02:45.494578+00', false, 28.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', 'fdd6c888d405e95c1bb5b8629403036c', '2026-12-29 17:02:45.494578+00', false, 44.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '13a975a19b602b27f34c040e092ae8cc', '2026-12-29 17:02:45.494578+00', true, NULL, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '417913219973003b40d507cd76d3159b', '2026-12-29 17:02:45.494578+00', false, 30.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', 'd324d19d0d807713f22c265640f147a2', '2026-12-29 17:02:45.494578+00', true, 40.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', '417913219973003b40d507cd76d3159b', '2026-12-29 17:02:45.494578+00', true, 30.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', 'c161464f768aca0910952221efcd21eb', '2026-12-29 17:02:45.494578+00', true, 35.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', '8e6231489e54eb7084b441bb2f61257f', '2026-12-29 17:02:45.494578+00', true, 48.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '0aed6e66a75db29e91bb7d67adce25d6', '2026-12-29 17:02:38.969943+00', false, 20.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', '603e4b821c319d9d7c130b68f5c9c136', '2026-12-29 17:02:45.494578+00', true, 28.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '8a697da669e5e64d64344c5c9b366434', '2026-12-29 17:02:38.969943+00', false, 25.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', 'fdd6c888d405e95c1bb5b8629403036c', '2026-12-29 17:02:45.494578+00', true, 44.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', '8c87c80a28e253e10f490a27dc3b9a96', '2026-12-29 17:02:45.494578+00', true, 25.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '3eb00e7c7c874db1a3f2904ce82be18e', '2026-12-29 17:02:38.969943+00', false, 30.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', '13a975a19b602b27f34c040e092ae8cc', '2026-12-29 17:02:45.494578+00', true, 60.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', 'a5255dfaa95f5b59a8a695c70579acf8', '2026-12-29 17:02:38.969943+00', false, 35.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', 'c161464f768aca0910952221efcd21eb', '2026-12-29 17:02:45.494578+00', false, 35.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '66372771acad81e9bfcbb3c7d1e8f7e7', '2026-12-29 17:02:38.969943+00', false, 45.00, 'GBP', NULL, NULL),
	('2f2fc02e8e6591fc562996efa7c60048', 'b7ff771e45775851d99d3d114e6addf1', '2026-12-29 17:02:45.494578+00', true, 40.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', '8c87c80a28e253e10f490a27dc3b9a96', '2026-12-29 17:02:45.494578+00', false, 25.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', 'b7ff771e45775851d99d3d114e6addf1', '2026-12-29 17:02:45.494578+00', false, 40.00, 'GBP', NULL, NULL),
	('108a5bbdf43719a5eba197df9db8be9b', 'd324d19d0d807713f22c265640f147a2', '2026-12-29 17:02:45.494578+00', false, 40.00, 'GBP', NULL, NULL),
	('3d9e340f101d5da81722d022818bc856', '055664fda71a15f75364816f16998701', '2026-12-29 17:02:46.098641+00', true, NULL, NULL, NULL, NULL);
INSERT INTO public.finds VALUES
	('lamp', 1, true),
	('lamp', 5, true),
	('lamp', 6, true),
	('lamp', 7, true),
	('lamp', 9, true),
	('lamp', 12, true),
	('lamp', 13, true),
	('lamp', 14, true),
	('lamp', 18, true),
	('lamp', 2, false),
	('lamp', 3, false),
	('lamp', 4, false),
	('lamp', 8, false),
	('lamp', 10, false);
INSERT INTO public.offers VALUES
	(1, 'b7ff771e45775851d99d3d114e6addf1', 'shop', 'http://127.0.0.1:47811/p/1', NULL, 'Arc Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'arc lamp', '2026-12-29 17:02:45.494578+00', NULL),
	(12, 'd324d19d0d807713f22c265640f147a2', 'shop', 'http://127.0.0.1:47811/ads/click?ad=A1&url=%2Fp%2F1', NULL, 'Arc Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'arc lamp', '2026-12-29 17:02:45.494578+00', NULL),
	(13, '417913219973003b40d507cd76d3159b', 'shop', 'http://127.0.0.1:47811/itm/2?hash=item9f1c', NULL, 'Desk Lamp', NULL, NULL, NULL, 'D-2', NULL, NULL, 'desk lamp d2', '2026-12-29 17:02:45.494578+00', NULL),
	(14, 'c161464f768aca0910952221efcd21eb', 'shop', 'http://127.0.0.1:47811/p/floor-lamp?position=2', NULL, 'Floor Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'floor lamp', '2026-12-29 17:02:45.494578+00', NULL),
	(5, '8e6231489e54eb7084b441bb2f61257f', 'shop', 'http://127.0.0.1:47811/p/4', NULL, 'Twin Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'twin lamp', '2026-12-29 17:02:45.494578+00', NULL),
	(6, '603e4b821c319d9d7c130b68f5c9c136', 'shop', 'http://127.0.0.1:47811/p/4', NULL, 'Twin Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'twin lamp', '2026-12-29 17:02:45.494578+00', NULL),
	(7, 'fdd6c888d405e95c1bb5b8629403036c', 'shop', 'http://127.0.0.1:47811/p/1', NULL, 'Arc Lamp', NULL, 'Bo', NULL, NULL, NULL, NULL, 'arc lamp', '2026-12-29 17:02:45.494578+00', NULL),
	(18, '8c87c80a28e253e10f490a27dc3b9a96', 'shop', 'http://127.0.0.1:47811/p/5', NULL, 'SALE Wall Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'sale wall lamp', '2026-12-29 17:02:45.494578+00', NULL),
	(9, '13a975a19b602b27f34c040e092ae8cc', 'shop', 'http://127.0.0.1:47811/p/6', NULL, 'Refurbished Oak Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'refurbished oak lamp', '2026-12-29 17:02:45.494578+00', NULL),
	(2, '66372771acad81e9bfcbb3c7d1e8f7e7', 'shop', 'http://127.0.0.1:47811/ads/click?ad=A0&url=%2Fp%2F1', NULL, 'Arc Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'arc lamp', '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00'),
	(3, '3eb00e7c7c874db1a3f2904ce82be18e', 'shop', 'http://127.0.0.1:47811/itm/2?hash=item9f0c', NULL, 'Desk Lamp', NULL, NULL, NULL, 'D-2', NULL, NULL, 'desk lamp d2', '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00'),
	(4, 'a5255dfaa95f5b59a8a695c70579acf8', 'shop', 'http://127.0.0.1:47811/p/floor-lamp?position=1', NULL, 'Floor Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'floor lamp', '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00'),
	(8, '8a697da669e5e64d64344c5c9b366434', 'shop', 'http://127.0.0.1:47811/p/5', NULL, 'Wall Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'wall lamp', '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00'),
	(10, '0aed6e66a75db29e91bb7d67adce25d6', 'shop', 'http://127.0.0.1:47811/p/7', NULL, 'Gone Lamp', NULL, NULL, NULL, NULL, NULL, NULL, 'gone lamp', '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00');
INSERT INTO public.prices VALUES
	(1, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:38.969943+00', 45.00, 'GBP', NULL, NULL),
	(2, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:38.969943+00', 45.00, 'GBP', NULL, NULL),
	(3, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:38.969943+00', 30.00, 'GBP', NULL, NULL),
	(4, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:38.969943+00', 35.00, 'GBP', NULL, NULL),
	(8, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:38.969943+00', 25.00, 'GBP', NULL, NULL),
	(10, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:38.969943+00', 20.00, 'GBP', NULL, NULL),
	(1, '2026-12-29 17:02:45.494578+00', '2026-12-29 17:02:45.494578+00', 40.00, 'GBP', NULL, NULL),
	(5, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00', 48.00, 'GBP', NULL, NULL),
	(6, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00', 28.00, 'GBP', NULL, NULL),
	(7, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00', 44.00, 'GBP', NULL, NULL),
	(9, '2026-12-29 17:02:38.969943+00', '2026-12-29 17:02:45.494578+00', 60.00, 'GBP', NULL, NULL),
	(12, '2026-12-29 17:02:45.494578+00', '2026-12-29 17:02:45.494578+00', 40.00, 'GBP', NULL, NULL),
	(13, '2026-12-29 17:02:45.494578+00', '2026-12-29 17:02:45.494578+00', 30.00, 'GBP', NULL, NULL),
	(14, '2026-12-29 17:02:45.494578+00', '2026-12-29 17:02:45.494578+00', 35.00, 'GBP', NULL, NULL),
	(18, '2026-12-29 17:02:45.494578+00', '2026-12-29 17:02:45.494578+00', 25.00, 'GBP', NULL, NULL);
SELECT pg_catalog.setval('public.offers_id_seq', 19, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (subscription, identity);
ALTER TABLE ONLY public.finds
    ADD CONSTRAINT finds_pkey PRIMARY KEY (query, offer_id);
ALTER TABLE ONLY public.offers
    ADD CONSTRAINT offers_identity_key UNIQUE (identity);
ALTER TABLE ONLY public.offers
    ADD CONSTRAINT offers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.prices
    ADD CONSTRAINT prices_pkey PRIMARY KEY (offer_id, first_seen);
ALTER TABLE ONLY public.finds
    ADD CONSTRAINT finds_offer_id_fkey FOREIGN KEY (offer_id) REFERENCES public.offers(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.prices
    ADD CONSTRAINT prices_offer_id_fkey FOREIGN KEY (offer_id) REFERENCES public.offers(id) ON DELETE CASCADE;
