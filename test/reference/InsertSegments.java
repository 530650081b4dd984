import java.sql.DriverManager;

/**
 * Inserts rows into the reference Druid's table of segments, whose JDBC URL is the argument. The first line of the input
 * names the columns, and each other has a row. Tabs separate the fields.
 */
void main(String[] arguments) throws Exception {
  var columns = IO.readln().split("\t");
  var names = String.join(", ", columns).replace(", end,", ", \"end\",");
  var places = String.join(", ", Collections.nCopies(columns.length, "?"));
  try (var connection = DriverManager.getConnection(arguments[0]);
      var insert = connection.prepareStatement("INSERT INTO druid_segments (" + names + ") VALUES (" + places + ")")) {
    for (String line; (line = IO.readln()) != null; ) {
      var fields = line.split("\t");
      for (int i = 0; i < fields.length; i++) {
        insert.setObject(i + 1, columns[i].equals("payload") ? fields[i].getBytes("UTF-8") : fields[i]);
      }
      insert.executeUpdate();
    }
  }
}
