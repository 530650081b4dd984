import static org.junit.jupiter.api.Assertions.*;

import module java.net.http;
import module java.sql;
import java.net.URI;
import org.junit.jupiter.api.*;

class EditsTest {
  static Process server;
  static String url;

  /** Strict: what a real Druid would refuse fails here too. */
  @BeforeAll
  static void start() throws Exception {
    var command = "mini-druid serve --memory --strict --port 0 --load ../edits-index.json";
    server = new ProcessBuilder(command.split(" ")).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    url = server.inputReader().readLine().replace("mini-druid is ready at ", "");
    post("/mini-druid/v1/snapshots", "{}");
  }

  @BeforeEach
  void restore() throws Exception {
    post("/mini-druid/v1/restore", "{}");
  }

  @AfterAll
  static void stop() {
    server.destroy();
  }

  static void post(String path, String json) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(url + path))
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(json));
    try (var client = HttpClient.newHttpClient()) {
      var response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      assertTrue(response.statusCode() < 300, response.body());
    }
  }

  /** The code under test, which knows only Druid's URL. */
  static long addedTo(String page) throws SQLException {
    try (var connection = DriverManager.getConnection("jdbc:avatica:remote:url=" + url + "/druid/v2/sql/avatica/")) {
      var statement = connection.prepareStatement("SELECT SUM(added) FROM edits WHERE page = ?");
      statement.setString(1, page);
      var result = statement.executeQuery();
      result.next();
      return result.getLong(1);
    }
  }

  @Test
  void sumsAPage() throws Exception {
    assertEquals(42, addedTo("Oak"));
  }

  @Test
  void reportsATimeout() throws Exception {
    post("/mini-druid/v1/faults", "{\"type\": \"timeout\"}");
    assertThrows(SQLException.class, () -> addedTo("Oak"));
  }
}
