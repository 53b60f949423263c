-- For psql, which takes the two from its environment.
\getenv writer WRITER_PASSWORD
\getenv reader READER_PASSWORD
ALTER ROLE jobmeter PASSWORD :'writer';
ALTER ROLE jobmeter_reader PASSWORD :'reader';
