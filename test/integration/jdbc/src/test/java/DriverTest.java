import static org.junit.jupiter.api.Assertions.*;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileInputStream;
import java.math.BigDecimal;
import java.sql.*;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.*;

class DriverTest {
  static final String URL = "jdbc:avatica:remote:url=" + System.getenv("DRUID_URL") + "/druid/v2/sql/avatica/";
  static final Calendar UTC = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
  static List<JsonNode> edits;
  Connection connection;

  @BeforeAll
  static void readEdits() throws Exception {
    try (var lines = new GZIPInputStream(new FileInputStream("../../../data/edits.json.gz"))) {
      edits = new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll();
    }
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection(URL + ";transparent_reconnection=true");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  ResultSet query(String sql) throws SQLException {
    return connection.createStatement().executeQuery(sql);
  }

  /** Each row's values in those columns, with spaces between them. */
  static List<String> read(ResultSet result, String... columns) throws SQLException {
    var rows = new ArrayList<String>();
    try (result) {
      while (result.next()) {
        var values = new ArrayList<String>();
        for (var column : columns) values.add(result.getString(column));
        rows.add(String.join(" ", values));
      }
    }
    return rows;
  }

  static List<String> countOf(Predicate<JsonNode> condition) {
    return List.of(String.valueOf(edits.stream().filter(condition).count()));
  }

  @Test
  void readsEachType() throws SQLException {
    var result = query("""
        SELECT __time, CAST(__time AS DATE), page, added, added / 4.0, CAST(added AS FLOAT), added > 0, cityName,
          added + 9007199254740993, ARRAY[page, NULL], ARRAY[added, 1]
        FROM client_edits ORDER BY __time LIMIT 1""");
    var edit = edits.get(0);
    var page = edit.get("page").asText();
    long added = edit.get("added").asLong();
    assertTrue(result.next());
    assertEquals(Instant.parse(edit.get("time").asText()), result.getTimestamp(1, UTC).toInstant());
    assertEquals(Instant.parse("2025-01-01T00:00:00Z").toEpochMilli(), result.getDate(2, UTC).getTime());
    assertEquals(page, result.getObject(3));
    assertEquals(added, result.getObject(4));
    assertEquals(added / 4.0, result.getDouble(5));
    assertEquals((float) added, result.getFloat(6));
    assertEquals(true, result.getObject(7));
    assertNull(result.getString(8));
    assertTrue(result.wasNull());
    assertEquals(added + 9007199254740993L, result.getLong(9));
    assertArrayEquals(new Object[] {page, null}, (Object[]) result.getArray(10).getArray());
    assertArrayEquals(new Object[] {added, 1L}, (Object[]) result.getArray(11).getArray());
    assertFalse(result.next());
  }

  @Test
  void pagesThroughALongResult() throws SQLException {
    var expected = edits.stream().map(edit -> edit.get("page").asText()).sorted().toList();
    for (int fetchSize : new int[] {0, 1, 777}) {
      try (var statement = connection.createStatement()) {
        statement.setFetchSize(fetchSize);
        var pages = read(statement.executeQuery("SELECT page FROM client_edits"), "page");
        assertEquals(expected, pages.stream().sorted().toList());
      }
    }
  }

  @Test
  void ignoresMaxRowsAsDruidDoes() throws SQLException {
    var statement = connection.createStatement();
    statement.setMaxRows(123);
    assertEquals(edits.size(), read(statement.executeQuery("SELECT page FROM client_edits"), "page").size());
  }

  @Test
  void runsAPreparedStatementAgain() throws SQLException {
    var statement = connection.prepareStatement(
        "SELECT COUNT(*) AS n FROM client_edits WHERE channel = ? AND __time >= ? AND added > ?");
    assertEquals("BIGINT", statement.getMetaData().getColumnTypeName(1));
    assertEquals(3, statement.getParameterMetaData().getParameterCount());
    assertEquals(Types.TIMESTAMP, statement.getParameterMetaData().getParameterType(2));
    for (var channel : List.of("#en.wikipedia", "#de.wikipedia", "' OR TRUE --")) {
      statement.setString(1, channel);
      statement.setTimestamp(2, Timestamp.from(Instant.parse("2025-01-02T12:00:00Z")), UTC);
      statement.setLong(3, 20);
      var expected = countOf(edit -> edit.get("channel").asText().equals(channel)
          && edit.get("time").asText().compareTo("2025-01-02T12") > 0
          && edit.get("added").asLong() > 20);
      assertEquals(expected, read(statement.executeQuery(), "n"));
    }
  }

  @Test
  void bindsEachKindOfNumber() throws SQLException {
    var statement = connection.prepareStatement("SELECT COUNT(*) AS n FROM client_edits WHERE added > ?");
    for (Object least : List.of(99, 99L, (short) 99, 99.0, 99.0f, new BigDecimal("99"))) {
      statement.setObject(1, least);
      assertEquals(countOf(edit -> edit.get("added").asLong() > 99), read(statement.executeQuery(), "n"));
    }
    statement.setNull(1, Types.BIGINT);
    assertEquals(List.of("0"), read(statement.executeQuery(), "n"));
  }

  @Test
  void bindsADate() throws SQLException {
    var statement = connection.prepareStatement("SELECT COUNT(*) AS n FROM client_edits WHERE __time >= ?");
    statement.setDate(1, new Date(Instant.parse("2025-01-03T00:00:00Z").toEpochMilli()), UTC);
    assertEquals(countOf(edit -> edit.get("time").asText().startsWith("2025-01-03")), read(statement.executeQuery(), "n"));
  }

  @Test
  void bindsAnArray() throws SQLException {
    var statement = connection.prepareStatement("SELECT COUNT(*) AS n FROM client_edits WHERE SCALAR_IN_ARRAY(namespace, ?)");
    var names = List.of("Main", "User");
    statement.setArray(1, connection.createArrayOf("VARCHAR", names.toArray()));
    assertEquals(countOf(edit -> names.contains(edit.get("namespace").asText())), read(statement.executeQuery(), "n"));
  }

  @Test
  void takesPropertiesAsTheContext() throws SQLException {
    var properties = new java.util.Properties();
    properties.setProperty("sqlTimeZone", "Asia/Tokyo");
    try (var tokyo = DriverManager.getConnection(URL, properties)) {
      var statement = tokyo.prepareStatement("SELECT MIN(__time) AS earliest FROM client_edits WHERE __time >= ?");
      // Metabase binds a time as text.
      statement.setString(1, "2025-01-01 09:00:00");
      assertEquals(List.of("2025-01-01 09:00:05.019"), read(statement.executeQuery(), "earliest"));
    }
  }

  @Test
  void listsMetadata() throws SQLException {
    var metadata = connection.getMetaData();
    assertEquals(List.of("druid"), read(metadata.getCatalogs(), "TABLE_CAT"));
    assertEquals(List.of("druid"), read(metadata.getSchemas(null, "dr%"), "TABLE_SCHEM"));
    assertEquals(List.of("SYSTEM_TABLE", "TABLE"), read(metadata.getTableTypes(), "TABLE_TYPE"));
    var tables = metadata.getTables(null, "druid", "client\\_edits", new String[] {"TABLE"});
    assertEquals(List.of("druid client_edits"), read(tables, "TABLE_SCHEM", "TABLE_NAME"));
    var columns = read(
        metadata.getColumns(null, "druid", "client_edits", null), "COLUMN_NAME", "DATA_TYPE", "TYPE_NAME", "IS_NULLABLE");
    assertEquals(edits.get(0).size(), columns.size());
    assertEquals(List.of("__time 93 TIMESTAMP NO", "channel 12 VARCHAR YES"), columns.subList(0, 2));
    assertTrue(columns.contains("added -5 BIGINT YES"));
    assertEquals(List.of(), read(metadata.getPrimaryKeys(null, "druid", "client_edits"), "COLUMN_NAME"));
  }

  @Test
  void reportsAnErrorAndCarriesOn() throws SQLException {
    var error = assertThrows(SQLException.class, () -> query("SELECT nothing FROM client_edits"));
    assertTrue(error.getMessage().contains("Column 'nothing' not found"), error.getMessage());
    connection.setAutoCommit(false);
    assertEquals(List.of("2"), read(query("SELECT 1 + 1 AS two"), "two"));
    connection.commit();
    connection.rollback();
  }

  @Test
  void refusesAFifthStatementAndABatch() throws SQLException {
    var statement = connection.createStatement();
    statement.addBatch("SELECT 1");
    assertTrue(assertThrows(Exception.class, statement::executeBatch).getMessage().contains("Batch statements"));
    for (int open = 1; open < 4; open++) connection.createStatement();
    assertTrue(assertThrows(Exception.class, connection::createStatement).getMessage().contains("Too many open statements"));
  }
}
