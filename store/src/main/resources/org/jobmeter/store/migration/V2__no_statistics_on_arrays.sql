-- No plan depends on what the samples' arrays hold, and ANALYZE would count their elements again and again.
DO $$
DECLARE
    array_column name;
BEGIN
    FOR array_column IN
        SELECT attname FROM pg_attribute WHERE attrelid = 'node_samples'::regclass AND attndims > 0
    LOOP
        EXECUTE format('ALTER TABLE node_samples ALTER %I SET STATISTICS 0', array_column);
    END LOOP;
END $$;
